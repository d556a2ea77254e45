"""The LLM and scripted assistants, behind one protocol."""
