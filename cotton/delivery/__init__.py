"""What leaves Cotton, whether it is fit to ship, and how it is recognized when it comes back."""
