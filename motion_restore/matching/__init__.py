"""From any skeleton or marker set to our 20 joints: which point is which, the unit, and up."""
