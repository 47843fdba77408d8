import type { LucideIcon } from 'lucide-react';

interface Props {
  Icon: LucideIcon;
  title: string;
  text: string;
  onClick(): void;
}

/** A way to begin, on a screen that has nothing to show yet. */
export function Tile({ Icon, title, text, onClick }: Props) {
  return (
    <button
      type="button"
      className="flex items-center gap-3 rounded-lg border px-3.5 py-2.5 text-left hover:bg-hover"
      onClick={onClick}
    >
      <Icon className="size-4.5 text-muted" strokeWidth={1.5} />
      <span>
        <span className="block font-medium">{title}</span>
        <span className="block text-sm text-muted">{text}</span>
      </span>
    </button>
  );
}
