"""One-Shot Bufferize: the engine, and the interface through which ops take part."""
