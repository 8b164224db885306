"""The synthetic pictures that the photo reader learns from."""
