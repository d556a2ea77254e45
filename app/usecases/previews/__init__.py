"""Any page of a study, in any cell: drawn without storing anything, or as the start of a preview."""
