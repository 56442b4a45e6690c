/** A person's name, which leads to their page. Without an id, the account has been erased. */
export function PersonLink({ id, name }: { id: string | null; name: string | null }) {
  if (!id) return <i>Erased account</i>;
  return <a href={`/admin/users/${id}`} dir="auto">{name ?? <i>Erased account</i>}</a>;
}
