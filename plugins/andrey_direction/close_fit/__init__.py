"""The model of a link, fitted as closely as a single cause allows.

A table of two columns has no surroundings to read, so all rests on the link's own shape. With one
cause there is time to learn the noise's law as a smooth density and to refit the curves under it.
"""
