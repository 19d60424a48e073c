"""What each dialect's ops mean: a folder for each dialect, with a module for each interface."""
