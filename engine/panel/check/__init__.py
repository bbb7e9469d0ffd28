"""The check round: experts rate clips of real trips blind, which tests the rules and the experts."""
