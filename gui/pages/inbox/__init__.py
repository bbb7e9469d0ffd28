"""The inbox, where the fleet's episodes are reviewed."""
