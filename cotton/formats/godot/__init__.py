"""What Godot and its dialogue add-ons add to the CSV and PO formats."""
