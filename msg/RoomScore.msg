string room
float32 score   # the probability that the room holds a match
