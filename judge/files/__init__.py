"""Archives, spreadsheets and text as people save them, read under limits."""
