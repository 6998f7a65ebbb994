"""The Django project, the command line and the simulator."""
