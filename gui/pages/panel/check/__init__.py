"""The facilitator's page of the check round."""
