"""The facilitator's pages: experts, consensus and agreement."""
