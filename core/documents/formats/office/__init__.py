"""Files of word processors, spreadsheets and slide shows."""
