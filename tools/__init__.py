"""The checks of the whole tree, and what the scripts of every folder share.

Each import in the project names its module from the root, as `tools.project` does. So a script
runs from there as `python3 -m tools.layers`. ./run and the build put the root on PYTHONPATH.
"""
