"""Plan, name, launch and resume jobs; stages that jobs share."""
