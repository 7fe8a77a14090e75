"""How sure we are of the way each link points."""
