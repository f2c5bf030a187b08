# The rooms that a map publisher offers, so that a listener knows when it has them all.
string[] names
bool loading    # the map is still being read, so the names are not known yet
string error    # why the map could not be read; empty if it could
