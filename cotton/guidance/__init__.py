"""What a translator is told: the glossary, the cast, style guides and translation memory."""
