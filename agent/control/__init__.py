"""InteRRaP's three layers, and the rules that they run."""
