# Each region, with its neighbours. A border needs listing from one side only.
Centre: [Harbour, Market, Mill, Park, Station]
Harbour: [Market, Station]
Market: [Mill, Orchard]
Mill: [Park, Orchard]
Park: [Station, Hill]
Station: [Hill]
Orchard: []
Hill: []
