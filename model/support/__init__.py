"""What every folder needs: errors, files, devices, progress and the language of messages."""
