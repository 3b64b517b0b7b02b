"""Reading, writing and drawing."""
