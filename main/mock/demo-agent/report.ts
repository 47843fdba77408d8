import type { Part } from '@a2a-js/sdk';
import { dataPart, filePart, textPart } from '../turn';
import { barChart } from './chart';

const days = [
  { day: 'Monday', sales: 120 },
  { day: 'Tuesday', sales: 150 },
  { day: 'Wednesday', sales: 135 },
  { day: 'Thursday', sales: 180 },
  { day: 'Friday', sales: 240 },
  { day: 'Saturday', sales: 210 },
  { day: 'Sunday', sales: 95 },
];

export function salesReport(): Part[] {
  const total = days.reduce((sum, { sales }) => sum + sales, 0);
  const best = days.reduce((leader, next) => (next.sales > leader.sales ? next : leader));
  const summary = `We made **${total} sales** this week. The best day was ${best.day}, with ${best.sales}. The chart runs from Monday to Sunday.`;
  const csv = ['day,sales', ...days.map(({ day, sales }) => `${day},${sales}`), ''].join('\r\n');
  return [
    textPart(summary, 'text/markdown'),
    filePart('chart.png', 'image/png', barChart(days.map(({ sales }) => sales))),
    filePart('sales.csv', 'text/csv', Buffer.from(csv)),
    dataPart({ total, bestDay: best.day, days }),
  ];
}
