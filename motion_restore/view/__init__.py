"""What people look at: the browser view, the report and the overlay video."""
