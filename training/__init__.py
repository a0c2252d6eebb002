"""The data that mnemo's heads are trained on, and the script that trains them."""
