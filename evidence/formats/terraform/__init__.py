"""Terraform and OpenTofu plans, as `show -json` writes them."""
