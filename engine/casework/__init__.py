"""Statistics for coaching: journeys, rates with intervals, and before against after."""
