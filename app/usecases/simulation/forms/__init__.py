"""Reading what a participant types into an action's form, in the language of their study."""
