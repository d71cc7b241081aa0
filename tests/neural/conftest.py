from importlib.metadata import entry_points

collect_ignore_glob = [] if entry_points(group="ecoref", name="neural") else ["test_*.py"]
