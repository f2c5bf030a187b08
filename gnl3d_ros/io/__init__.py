"""Files and point buffers in, Rooms out, and back. Nothing here imports torch or ROS."""
