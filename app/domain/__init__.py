"""Pure rules. Nothing here touches a database, the network, a clock or unseeded randomness."""
