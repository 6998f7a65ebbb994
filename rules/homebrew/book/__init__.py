"""From a workbook's rows to rules that can be played, with every fault that they have."""
