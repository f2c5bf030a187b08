# The model that ships. Every value is a default of gnl3d_ros/training/config.py.
