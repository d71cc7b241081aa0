"""Feature sets that compare a mention with the last mention of an event.

Each works out what it needs of every mention once, and then compares many pairs at a time. None needs types,
roles or entity chains, though each uses them where they are there. Feature names are written to be read as
evidence for a link, and those that would tell a reader nothing begin with an underscore.
"""
