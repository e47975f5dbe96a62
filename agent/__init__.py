"""The InteRRaP agent."""
