# Made up for the simulated flours.csv: these are not the values of any standard.
grades: {premium: 1.0, first: 0.85, second: 0}
groups:
  gluten:
    weight: 5
    indicators:
      protein: {better: higher, base: 12.4, span: 9-16}
      wet gluten: {better: higher, base: 30, span: 18-40}
      gluten deformation: {better: 55-75, span: 20-110}
  purity:
    weight: 2
    indicators:
      ash: {better: lower, base: 0.55, span: 0.35-0.8}
      whiteness: {better: higher, base: 55, span: 35-70}
  starch:
    weight: 2
    indicators:
      falling number: {better: 270-380, span: 120-500, weight: 3}
      gas production: {better: 1300-1600, span: 900-2000, weight: 1}
      damaged starch: {better: 6-8, span: 3-11, weight: 1}
  keeping:
    weight: 1
    indicators:
      moisture: {better: 13-14.5, span: 11-16}
      acidity: {better: lower, base: 2.8}
  mixing:
    weight: 3
    indicators:
      water absorption: {better: higher, base: 60, span: 50-68}
      development time: {better: higher, base: 3.8}
      stability: {better: higher, base: 9.5}
      softening: {better: lower, base: 70}
  stretching:
    weight: 3
    indicators:
      baking strength: {better: higher, base: 270}
      tenacity ratio: {better: 0.8-1.3}
      extensibility: {better: higher, base: 100}
  loaf:
    weight: 5
    indicators:
      loaf volume: {better: higher, base: 540, span: 350-700}
      shape ratio: {better: higher, base: 0.43, span: 0.25-0.6}
      bread yield: {better: higher, base: 137, span: 125-146}
  crumb:
    weight: 3
    indicators:
      porosity: {better: higher, base: 75, span: 62-85}
      crumb elasticity: {better: higher, base: 74, span: 50-95}
  crumb chemistry:
    weight: 1
    indicators:
      crumb moisture: {better: 42-44.5, span: 39-47}
      crumb acidity: {better: lower, base: 2.6}
  tasting:
    weight: 2
    indicators:
      crust colour: {better: higher, base: 4, span: 1-5}
      taste: {better: higher, base: 4, span: 1-5}
      aroma: {better: higher, base: 4, span: 1-5}
ranges:
  wet gluten: below 28; 28-30; 30-32; above 32
  falling number: {sprouted: below 250, sound: 250-380, sluggish: above 380}
  ash: [0.55, 0.65]
