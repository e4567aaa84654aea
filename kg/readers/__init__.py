"""From files to statements. Readers never use the network, and know nothing of the store."""
