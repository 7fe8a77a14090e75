"""The linear pair methods under scmopy's class names, which ``andrey_core.scm`` offers."""
