# The hitbench program.
