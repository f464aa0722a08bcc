# Turns the CUDA language on where a toolkit is found.
