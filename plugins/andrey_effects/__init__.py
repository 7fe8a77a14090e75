"""How large an effect is: what to adjust for, and a doubly robust estimate."""
