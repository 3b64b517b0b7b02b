"""Is an imset structural, and what does it represent?"""
