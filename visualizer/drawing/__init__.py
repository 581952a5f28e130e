"""What views draw with."""
