"""Hugging Face's folders and its Hub."""
