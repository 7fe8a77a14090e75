"""The functions that programs call. Each checks its arguments and hands the work to a plugin."""
