"""CAM's pruning (Bühlmann, Peters and Ernest 2014), and the additive model that it tests."""
