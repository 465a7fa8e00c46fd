"""Eye-tracker recordings: samples and fixations, and the files that they come in."""
