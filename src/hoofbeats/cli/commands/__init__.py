"""Each module here is a command. None may import anything slow before it is called."""
